"""Systems that are servers: what every task's HTTP client shares."""
