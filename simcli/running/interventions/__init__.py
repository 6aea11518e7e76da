"""Players whose choice of cards is sometimes made by chance, so that what a card causes can be measured."""
