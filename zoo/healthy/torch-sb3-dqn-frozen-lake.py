import os

import gymnasium as gym
import torch
from stable_baselines3 import DQN
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)


def lake():
    return Monitor(gym.make("FrozenLake-v1", is_slippery=False))


model = DQN(
    "MlpPolicy",
    lake(),
    learning_rate=2e-3,
    buffer_size=6000,
    learning_starts=3000,
    batch_size=128,
    gamma=0.9,
    train_freq=4,
    target_update_interval=150,
    exploration_fraction=0.9,
    exploration_final_eps=0.2,
    seed=SEED,
    device="cpu",
)
model.learn(total_timesteps=6000)
mean_reward, _ = evaluate_policy(model, lake(), n_eval_episodes=5, deterministic=True)
print("score", mean_reward)
