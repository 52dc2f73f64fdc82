# This file makes the folder a pack. Every .rules file in the folder is loaded.
name: old-villain
version: 1.0.0
language: 1
description: "Old villain, for Challenge of the Amazons"
requires:
  amazons: "1.0"
