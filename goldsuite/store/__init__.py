"""What goldsuite keeps on disk: recorded versions, and the journals of runs under way."""
