"""`tune`: what is the smallest change that fixes it?"""
