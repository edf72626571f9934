"""Memory streams, recall, embeddings and the vector store."""
