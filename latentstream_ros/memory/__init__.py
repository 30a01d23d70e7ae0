"""What the robot remembers: the frame store, the SigLIP cache, and HSM."""
