package dev.weir.frontier;

import java.time.Duration;

/**
 * How hard an instance may press.
 *
 * @param concurrency requests in flight in all
 * @param perHost requests in flight to one host name
 * @param delay between the starts of requests to one host
 */
public record Politeness(int concurrency, int perHost, Duration delay) {}
