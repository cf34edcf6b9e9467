package dev.weir.stage.job;

/**
 * How far a streamed file has been delivered. It is committed with the items that it counts.
 *
 * @param found how many items to skip when the file is read again
 * @param ids how many draft and hole ids those items used up
 * @param bytes how much of the file had been read
 * @param checksum of those bytes
 * @param version what the server said about the whole file
 */
public record StreamCheckpoint(long found, long ids, long bytes, long checksum, String version) {}
