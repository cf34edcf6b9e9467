package dev.weir.kafka.topics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values that Apache's broker may refuse, but that other clusters show. */
class TopicRoleTest {
  @ParameterizedTest
  @CsvSource({
    "STORE, delete.retention.ms, -1, true",
    "STORE, delete.retention.ms, 9223372036854775807, true",
    "STORE, delete.retention.ms, 0, false",
    "WORK, retention.ms, 9223372036854775807, true",
    "WORK, retention.ms, 9223372036854, true",
    "WORK, retention.ms, 31536000000, false",
    "WORK, retention.bytes, 9223372036854775807, true",
    "WORK, retention.bytes, 18446744073709551615, true",
    "WORK, retention.bytes, 9223372036854, false",
    "RESULTS, cleanup.policy, '', true",
    "RESULTS, cleanup.policy, none, true",
    "RESULTS, cleanup.policy, 'compact,delete', false",
    "COUNTER, cleanup.policy, delete, false"
  })
  void everyWayToSayForEverIsSafe(TopicRole role, String key, String value, boolean safe) {
    Map<String, String> values = new HashMap<>(role.required());
    values.put(key, value);

    assertThat(role.fault(new TopicSettings(values, Set.of())) == null).isEqualTo(safe);
  }

  @Test
  void aSegmentWithNoLimitHoldsAnyRecord() {
    var values = Map.of("max.message.bytes", "5000000", "segment.bytes", "-1");

    assertThat(new TopicSettings(values, Set.of()).capacity()).hasValue(5_000_000);
  }
}
