package dev.weir.app.engine;

import dev.weir.fetch.http.Fetcher;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.engine.DataFolder;
import dev.weir.kafka.engine.Engine;
import dev.weir.kafka.topology.TopicNames;

/** A running engine on Kafka, with its parts. A {@link Wiring} makes it. */
public record Instance(
    Cluster cluster,
    TopicNames names,
    Engine engine,
    Workers workers,
    Fetcher fetcher,
    DataFolder data) {}
