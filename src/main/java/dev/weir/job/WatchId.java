package dev.weir.job;

import java.util.HexFormat;

/**
 * One memory: a watch's name and the URL of its event.
 *
 * @param url without a password
 */
public record WatchId(String name, String url) {
  public byte[] digest() {
    return JobKeys.digest(name, url);
  }

  /** The digest as text. See {@link Job#watch}. */
  public String text() {
    return HexFormat.of().formatHex(digest());
  }
}
