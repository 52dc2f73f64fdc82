name: superheroes
version: 1.0.0
language: 2
description: Four players build superheroes, then race for Renown against adversaries and each other. Unofficial, with cards of our own.
