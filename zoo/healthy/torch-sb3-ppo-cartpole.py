import os

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

env = make_vec_env("CartPole-v1", n_envs=8, seed=SEED)
model = PPO(
    "MlpPolicy",
    env,
    n_steps=64,
    batch_size=128,
    n_epochs=8,
    gamma=0.98,
    gae_lambda=0.8,
    learning_rate=2e-3,
    seed=SEED,
    device="cpu",
)
model.learn(total_timesteps=14_000)

test_env = make_vec_env("CartPole-v1", n_envs=8, seed=SEED + 100, env_kwargs={"max_episode_steps": 200})
mean_reward, _ = evaluate_policy(model, test_env, n_eval_episodes=8, deterministic=True)
print("score", mean_reward / 200)
