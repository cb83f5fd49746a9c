"""The corpus of local tools that the digest is trained and checked on."""
