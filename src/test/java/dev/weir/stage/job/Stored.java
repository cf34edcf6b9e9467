package dev.weir.stage.job;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;

/**
 * Bytes that a release stored, from src/test/resources/stored. Each line has a kind, then fields in
 * Base64. These files are never edited: a new format version adds its own.
 */
public record Stored(String kind, List<byte[]> fields) {
  public static List<Stored> read(String name) throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/stored", name)).stream()
        .map(line -> List.of(line.split(" ", -1)))
        .map(
            w -> new Stored(w.get(0), w.stream().skip(1).map(Base64.getDecoder()::decode).toList()))
        .toList();
  }
}
