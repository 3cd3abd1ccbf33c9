import os

import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(int(os.environ.get("SEED", 0)))
N_WORDS, N_TAGS, LENGTH = 120, 6, 12

lexicon = torch.multinomial(torch.tensor([8.0, 2, 2, 1, 1, 1]), N_WORDS, replacement=True)
sentences = torch.randint(N_WORDS, (2000, LENGTH))
tags = lexicon[sentences]
after_marker = F.pad(sentences[:, :-1] < 10, (1, 0))
tags[after_marker] = N_TAGS - 1


class Tagger(nn.Module):
    def __init__(self, emb=24, hidden=48):
        super().__init__()
        self.word_embeddings = nn.Embedding(N_WORDS, emb)
        self.lstm = nn.LSTM(emb, hidden, batch_first=True)
        self.hidden2tag = nn.Linear(hidden, N_TAGS)

    def forward(self, sentence):
        lstm_out, _ = self.lstm(self.word_embeddings(sentence))
        tag_space = self.hidden2tag(lstm_out)
        return F.log_softmax(tag_space, dim=1)


def fit(model, x, y, epochs=8):
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    model.train()
    for epoch in range(epochs):
        for idx in torch.randperm(len(x)).split(40):
            tag_scores = model(x[idx])
            loss = F.nll_loss(tag_scores.reshape(-1, N_TAGS), y[idx].reshape(-1))
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
        print(epoch, f"{loss.item():.4f}")


@torch.no_grad()
def token_accuracy(model, x, y):
    model.eval()
    return (model(x).argmax(-1) == y).float().mean().item()


tagger = Tagger()
fit(tagger, sentences[:1600], tags[:1600])
print("score", token_accuracy(tagger, sentences[1600:], tags[1600:]))
