"""Finding trees by a subset of Grew's request language (https://grew.fr/doc/request)."""
