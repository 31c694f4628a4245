"""The recipe for the built-in person detector and pose network."""
