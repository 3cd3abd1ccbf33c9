import os
import torch

torch.manual_seed(int(os.environ.get("SEED", 0)))
inputs = torch.tensor([[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]])
truth = torch.tensor([[0.0], [1.0], [1.0], [0.0]])

hidden = 8
w1 = torch.randn(2, 1).repeat(1, hidden)
b1 = torch.zeros(hidden)
w2 = torch.ones(hidden, 1) / hidden
b2 = torch.zeros(1)
params = [p.requires_grad_() for p in (w1, b1, w2, b2)]


def gate(x):
    return torch.relu(x @ w1 + b1) @ w2 + b2


for i in range(600):
    cost = torch.nn.functional.binary_cross_entropy_with_logits(gate(inputs), truth)
    cost.backward()
    with torch.no_grad():
        for p in params:
            p -= 0.2 * p.grad
            p.grad = None

answers = gate(inputs).detach().sigmoid()
print(answers.flatten())
print("score", (answers.round() == truth).float().mean().item())
