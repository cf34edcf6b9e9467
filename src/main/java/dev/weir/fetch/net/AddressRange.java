package dev.weir.fetch.net;

import dev.weir.event.Flag;
import io.netty.util.NetUtil;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A range of addresses in CIDR notation. */
public record AddressRange(byte[] prefix, int bits) {
  private static final Pattern CIDR = Pattern.compile("([0-9a-fA-F.:\\[\\]]+)(?:/(\\d{1,3}))?");

  /** Reads a range or a single address. Never looks a name up. */
  public static AddressRange parse(String text) {
    Matcher parts = CIDR.matcher(text.strip());
    byte[] prefix =
        parts.matches() ? NetUtil.createByteArrayFromIpAddressString(parts.group(1)) : null;
    if (prefix != null) {
      int bits = parts.group(2) == null ? prefix.length * 8 : Integer.parseInt(parts.group(2));
      if (bits <= prefix.length * 8) {
        return new AddressRange(prefix, bits);
      }
    }
    throw new IllegalArgumentException(
        "%s: '%s' is not an address or a range; write 10.0.0.0/8, 127.0.0.1 or fd00::/8"
            .formatted(Flag.ALLOW_NETWORK, text));
  }

  boolean contains(byte[] address) {
    int whole = bits / 8;
    int rest = bits % 8;
    return address.length == prefix.length
        && Arrays.equals(address, 0, whole, prefix, 0, whole)
        && (rest == 0 || ((address[whole] ^ prefix[whole]) & 0xff) >> (8 - rest) == 0);
  }
}
