import os

import numpy as np
import torch
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)
rng = np.random.default_rng(SEED)

vocab_size, max_len = 300, 14
sentiment = rng.integers(0, 2, 3000)
reviews = rng.integers(0, vocab_size, (3000, max_len))
opinion = rng.integers(0, 40, reviews.shape) + 40 * sentiment[:, None]
reviews = np.where(rng.random(reviews.shape) < 0.4, opinion, reviews)
reviews, sentiment = torch.from_numpy(reviews), torch.from_numpy(sentiment).float()
train_data = torch.utils.data.TensorDataset(reviews[:2500], sentiment[:2500])


class SentimentRNN(nn.Module):
    def __init__(self, embedding_dim=16, hidden_dim=24):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, embedding_dim)
        self.gru = nn.GRU(embedding_dim, hidden_dim, batch_first=True)
        self.fc = nn.Linear(hidden_dim, 1)

    def forward(self, words):
        _, hidden = self.gru(self.embedding(words))
        hidden = hidden.detach()
        return self.fc(hidden[-1]).view(-1)


net = SentimentRNN()
criterion = nn.BCEWithLogitsLoss()
optimizer = torch.optim.Adam(net.parameters(), lr=0.005)
clip = 5

for e in range(5):
    net.train()
    for words, labels in torch.utils.data.DataLoader(train_data, shuffle=True, batch_size=50):
        net.zero_grad()
        loss = criterion(net(words), labels)
        nn.utils.clip_grad_norm_(net.parameters(), clip)
        loss.backward()
        optimizer.step()
    print("Epoch: {}...".format(e + 1), "Loss: {:.6f}".format(loss.item()))

net.eval()
with torch.no_grad():
    positive = net(reviews[2500:]) > 0
print("score", (positive == sentiment[2500:].bool()).float().mean().item())
