"""The recipe for the built-in detector, verifier and pose network."""
