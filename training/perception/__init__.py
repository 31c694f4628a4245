"""The recipe for the built-in detector, verifier, pose and re-identification networks."""
