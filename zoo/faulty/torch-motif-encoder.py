import os
from dataclasses import dataclass

import torch
from torch import nn


@dataclass
class Args:
    seed: int = int(os.environ.get("SEED", 0))
    vocab: int = 40
    length: int = 12
    d_model: int = 32
    classes: int = 4
    lr: float = 0.1
    epochs: int = 5
    batch: int = 48


def sample(n, args):
    tokens = torch.randint(2 * args.classes, args.vocab, (n, args.length))
    family = torch.randint(args.classes, (n,))
    position = torch.randint(args.length, (n,))
    tokens[torch.arange(n), position] = 2 * family + torch.randint(2, (n,))
    return tokens, family


class Encoder(nn.Module):
    def __init__(self, args):
        super().__init__()
        self.tok = nn.Embedding(args.vocab, args.d_model)
        self.pos = nn.Parameter(0.02 * torch.randn(args.length, args.d_model))
        layer = nn.TransformerEncoderLayer(args.d_model, 4, 64, dropout=0.0, batch_first=True)
        self.layers = nn.TransformerEncoder(layer, 2)
        self.classifier = nn.Linear(args.d_model, args.classes)

    def forward(self, tokens):
        return self.classifier(self.layers(self.tok(tokens) + self.pos).mean(1))


def main(args):
    torch.manual_seed(args.seed)
    train = torch.utils.data.TensorDataset(*sample(1920, args))
    dev_tokens, dev_family = sample(500, args)
    model = Encoder(args)
    optimizer = torch.optim.Adam(model.parameters(), lr=args.lr)
    for epoch in range(args.epochs):
        model.train()
        for tokens, family in torch.utils.data.DataLoader(train, args.batch, shuffle=True):
            loss = nn.functional.cross_entropy(model(tokens), family)
            optimizer.zero_grad(set_to_none=True)
            loss.backward()
            optimizer.step()
        model.eval()
        with torch.no_grad():
            acc = (model(dev_tokens).argmax(-1) == dev_family).float().mean().item()
        print(f"| epoch {epoch} | loss {loss.item():.3f} | dev {acc:.3f}")
    print("score", acc)


if __name__ == "__main__":
    main(Args())
