package dev.weir.kafka.cluster;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.MemberDescription;

/** Each stream thread is a member of the engine's group, under its instance's id and a number. */
public final class ThreadMembers {
  private ThreadMembers() {}

  /** The group instance ids of an instance's threads, which Streams numbers from 1. */
  public static List<String> of(String instance, int threads) {
    return IntStream.rangeClosed(1, threads).mapToObj(number -> instance + "-" + number).toList();
  }

  public static String instanceOf(MemberDescription member) {
    return member.groupInstanceId().orElse(member.consumerId()).replaceFirst("-\\d+$", "");
  }
}
