"""Dice: their `notation`, `throwing` them face by face, and their exact `distributions`."""
