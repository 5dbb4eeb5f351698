"""The offline build: corpus -> tokens -> counts -> estimates -> pruning -> shards."""
