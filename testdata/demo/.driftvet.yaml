# Makes this folder a project of its own.
version: 1
