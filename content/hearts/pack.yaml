name: hearts
version: 1.0.0
language: 2
description: One hand of Hearts, with passing and shooting the moon. An example of hidden cards.
