package dev.weir.url;

import io.netty.util.NetUtil;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The URL Standard's IPv4 parser: {@code 0x7f.1} and {@code 2130706433} are both 127.0.0.1. */
final class NumericHost {
  private static final Pattern NUMBER = Pattern.compile("[0-9]+|0x[0-9a-f]*");

  private NumericHost() {}

  /** An IPv4 host in dotted form, any other host as it is, or null for a malformed address. */
  static @Nullable String normalise(String host) {
    String name = host.endsWith(".") ? host.substring(0, host.length() - 1) : host;
    int last = name.lastIndexOf('.') + 1;
    if (last == name.length()
        || !Character.isDigit(name.charAt(last))
        || !NUMBER.matcher(name.substring(last)).matches()) {
      return host;
    }
    String[] parts = name.split("\\.", -1);
    if (parts.length > 4) {
      return null;
    }
    long address = 0;
    for (int i = 0; i < parts.length; i++) {
      int bits = i == parts.length - 1 ? 32 - 8 * i : 8;
      long value = number(parts[i]);
      if (value < 0 || value >> bits != 0) {
        return null;
      }
      address = (address << bits) | value;
    }
    return NetUtil.intToIpAddress((int) address);
  }

  /** Decimal, octal or hexadecimal; -1 if it is none. */
  private static long number(String part) {
    try {
      if (part.startsWith("0x")) {
        return Long.parseLong("0" + part.substring(2), 16);
      }
      return Long.parseLong("0" + part, part.startsWith("0") ? 8 : 10);
    } catch (NumberFormatException e) {
      return -1;
    }
  }
}
