"""Small networks that run without torch, and the file that holds their tensors."""
