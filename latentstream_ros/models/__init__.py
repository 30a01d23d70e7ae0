"""The frozen models: the SigLIP encoder, and one adapter for each family of VLM."""
