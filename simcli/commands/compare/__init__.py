"""`compare`: did this change make a real difference?"""
