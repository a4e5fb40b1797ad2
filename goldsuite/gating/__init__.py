"""The verdict. A pass needs four proofs, and where one cannot be had there is no verdict."""
