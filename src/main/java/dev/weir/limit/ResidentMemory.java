package dev.weir.limit;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The process's memory in bytes as Linux counts it, native parts included. Empty elsewhere. */
public final class ResidentMemory {
  private ResidentMemory() {}

  public static OptionalLong now() {
    return read("VmRSS");
  }

  public static OptionalLong peak() {
    return read("VmHWM");
  }

  private static OptionalLong read(String field) {
    try {
      String status = Files.readString(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1);
      Matcher size = Pattern.compile(field + ":\\s*(\\d+) kB").matcher(status);
      return size.find()
          ? OptionalLong.of(Long.parseLong(size.group(1)) << 10)
          : OptionalLong.empty();
    } catch (IOException e) {
      return OptionalLong.empty();
    }
  }
}
