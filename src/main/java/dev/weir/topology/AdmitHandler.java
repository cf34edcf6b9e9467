package dev.weir.topology;

import dev.weir.job.Admission;
import dev.weir.job.Job;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;

/** Checks each event, sends its first tasks to their hosts' partitions, and counts it. */
record AdmitHandler(Stage stage, Admission admission) implements StageProcessor.Handler {
  @Override
  public void process(Record<byte[], byte[]> record) {
    RecordMetadata place = stage.context().recordMetadata().orElseThrow();
    List<Job.Header> headers = new ArrayList<>();
    for (Header header : record.headers()) {
      headers.add(new Job.Header(header.key(), header.value()));
    }
    Admission.Decision decision =
        admission.admit(
            new Admission.Input(
                place.partition(),
                place.offset(),
                record.timestamp(),
                record.key(),
                record.value(),
                headers));
    decision.records().forEach(stage::send);
    Count.add(stage.counts(), place.partition(), decision.admitted() ? 1 : 0, place.offset() + 1);
  }
}
