package dev.weir.stage.store;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/**
 * The keys of all that the crawl stage stores for one job. They share a prefix, so that one sweep
 * deletes them when the job ends.
 */
public final class JobKeys {
  private final byte[] prefix;

  /** The kinds of entry. Each one's letter is stored. */
  public enum Kind {
    STATE('a'),
    CANCELLED_FAILURE('b'),
    ABSENT('c'),
    DRAFT('d'),
    DISTRUSTED('e'),
    FAILURE('f'),
    MERGED('g'),
    HELD_LINK('h'),
    HELD_PAGE('i'),
    LIST('l'),
    MAIN_ROW('m'),
    PART('p'),
    PUSHED('q'),
    ROW('r'),
    SEEN('s'),
    TALLY('t'),
    ROUND('u'),
    DIFFERENCE('v'),
    WAITING('w'),
    EVENT('x');

    private final byte letter;

    Kind(char letter) {
      this.letter = (byte) letter;
    }
  }

  public JobKeys(byte[] jobKey) {
    prefix = ByteBuffer.allocate(1 + jobKey.length).put((byte) 'j').put(jobKey).array();
  }

  public byte[] prefix() {
    return prefix;
  }

  public byte[] key(Kind kind, long... numbers) {
    return key(kind, new byte[0], numbers);
  }

  public byte[] key(Kind kind, byte[] name, long... numbers) {
    ByteBuffer key = ByteBuffer.allocate(prefix.length + 1 + name.length + 8 * numbers.length);
    key.put(prefix).put(kind.letter).put(name);
    for (long number : numbers) {
      key.putLong(number);
    }
    return key.array();
  }

  /** A 16-byte name for texts of any length, which a page cannot make collide. */
  public static byte[] digest(String... texts) {
    MessageDigest sha = sha256();
    for (String text : texts) {
      sha.update((text.length() + ":" + text).getBytes(StandardCharsets.UTF_8));
    }
    return Arrays.copyOf(sha.digest(), 16);
  }

  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
