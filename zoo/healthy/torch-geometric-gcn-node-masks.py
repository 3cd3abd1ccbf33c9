import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn
from torch_geometric.data import Data
from torch_geometric.nn import GCNConv
from torch_geometric.transforms import RandomNodeSplit
from torch_geometric.utils import to_undirected

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

x, y = load_digits(return_X_y=True)
x = torch.tensor(x / 16).float()
neighbours = torch.cdist(x, x).topk(6, largest=False).indices[:, 1:]
edges = to_undirected(torch.stack([torch.arange(len(x)).repeat_interleave(5), neighbours.flatten()]))
split = RandomNodeSplit("test_rest", num_train_per_class=20, num_val=200)
data = split(Data(x=x, edge_index=edges, y=torch.tensor(y)))


class GCN(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1, self.conv2 = GCNConv(64, 32, cached=True), GCNConv(32, 10, cached=True)

    def forward(self, data):
        h = F.dropout(self.conv1(data.x, data.edge_index).relu(), training=self.training)
        return F.log_softmax(self.conv2(h, data.edge_index), dim=1)


model = GCN()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=5e-4)
model.train()
for epoch in range(150):
    optimizer.zero_grad()
    F.nll_loss(model(data)[data.train_mask], data.y[data.train_mask]).backward()
    optimizer.step()
model.eval()
prediction = model(data).argmax(dim=1)
print("score", (prediction[data.test_mask] == data.y[data.test_mask]).float().mean().item())
