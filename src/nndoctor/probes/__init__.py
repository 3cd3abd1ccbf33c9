"""Experiments on a replica, written once for every framework. Like adapters, they measure and never judge."""
