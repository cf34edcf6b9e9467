package dev.weir.fetch;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The process's file handles: files, sockets and selectors all count against one limit. */
public final class OpenFiles {
  /** Java has already raised the soft limit to the hard one. It is very large if there is none. */
  public static final long LIMIT = limit();

  private OpenFiles() {}

  /** How many are open now. If they cannot be listed, that is taken to be for lack of one more. */
  public static long count() {
    String[] open = new File("/dev/fd").list();
    return open != null ? open.length : new File("/dev/fd").exists() ? LIMIT : 0;
  }

  private static long limit() {
    try {
      // On Linux this saves loading the management classes, which would slow every start.
      Matcher line =
          Pattern.compile("Max open files +(\\d{1,18})")
              .matcher(Files.readString(Path.of("/proc/self/limits")));
      return line.find() ? Long.parseLong(line.group(1)) : Long.MAX_VALUE;
    } catch (IOException e) {
      return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
              && unix.getMaxFileDescriptorCount() > 0
          ? unix.getMaxFileDescriptorCount()
          : Long.MAX_VALUE;
    }
  }
}
