name: connect-four
version: 1.0.0
language: 2
description: Connect Four on a board of seven columns and six rows. A first example of the language.
