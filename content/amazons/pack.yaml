name: amazons
version: 1.0.0
language: 1
description: An unofficial Challenge of the Amazons, in which heroes defend their island together.
