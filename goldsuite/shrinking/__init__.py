"""Finding the shortest input on which a system makes the same mistake."""
