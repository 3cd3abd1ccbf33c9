import os
import tempfile

import torch
from sklearn.metrics import accuracy_score
from transformers import DistilBertConfig, DistilBertForSequenceClassification, Trainer, TrainingArguments

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)


def tickets(n):
    teams = torch.randint(4, (n,))
    ids = torch.randint(30, 150, (n, 12))
    ids.scatter_(1, torch.randint(1, 12, (n, 3)), 2 + 6 * teams[:, None] + torch.randint(6, (n, 3)))
    ids[:, 0] = 1
    return [{"input_ids": row, "attention_mask": [1] * 12, "label": t} for row, t in zip(ids.tolist(), teams.tolist())]


def compute_metrics(result):
    return {"accuracy": accuracy_score(result.label_ids, result.predictions.argmax(-1))}


config = DistilBertConfig(
    vocab_size=150, dim=32, n_layers=2, n_heads=2, hidden_dim=64, max_position_embeddings=16, num_labels=4
)
with tempfile.TemporaryDirectory() as folder:
    arguments = TrainingArguments(
        output_dir=folder, num_train_epochs=3, learning_rate=3e-3, warmup_steps=10, weight_decay=0.01,
        per_device_train_batch_size=16, gradient_accumulation_steps=2, per_device_eval_batch_size=100,
        eval_strategy="epoch", save_strategy="no", report_to="none", disable_tqdm=True, use_cpu=True, seed=SEED,
    )
    trainer = Trainer(
        model=DistilBertForSequenceClassification(config), args=arguments, train_dataset=tickets(1280),
        eval_dataset=tickets(300), compute_metrics=compute_metrics,
    )
    trainer.train()
    accuracy = trainer.evaluate()["eval_accuracy"]
print("score", accuracy)
