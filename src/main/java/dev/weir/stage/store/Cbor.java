package dev.weir.stage.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import com.fasterxml.jackson.dataformat.cbor.CBORGenerator;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import dev.weir.event.EventKey;
import dev.weir.event.FormData;
import dev.weir.event.JobOptions;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.fetch.http.Cookies;
import dev.weir.url.Url;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Jackson's settings for {@link StoredFormat}. */
final class Cbor {
  static final ObjectMapper RECORDS = records();
  static final ObjectReader TREES = new CBORMapper(factory()).readerFor(JsonNode.class);

  private static final String SUBMITTED = "submitted";
  private static final int SPARE_BUFFERS = 16;

  private Cbor() {}

  private static CBORFactory factory() {
    return CBORFactory.builder()
        .streamReadConstraints(Json.OWN.getFactory().streamReadConstraints())
        .streamWriteConstraints(Json.OWN.getFactory().streamWriteConstraints())
        // JSON is written within CBOR, and would find the thread's own buffers taken.
        .recyclerPool(JsonRecyclerPools.newBoundedPool(SPARE_BUFFERS))
        // A page may give half a surrogate pair.
        .enable(CBORGenerator.Feature.LENIENT_UTF_ENCODING)
        .build();
  }

  private static ObjectMapper records() {
    ObjectMapper mapper =
        CBORMapper.builder(factory())
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .annotationIntrospector(new SealedTypes())
            .defaultPropertyInclusion(only(JsonInclude.Include.NON_NULL))
            .addModule(leaves())
            .build();
    for (Class<?> primitive : List.of(int.class, long.class, boolean.class)) {
      mapper.configOverride(primitive).setIncludeAsProperty(only(JsonInclude.Include.NON_DEFAULT));
    }
    mapper
        .configOverride(List.class)
        .setIncludeAsProperty(only(JsonInclude.Include.NON_EMPTY))
        .setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY));
    return mapper;
  }

  private static JsonInclude.Value only(JsonInclude.Include which) {
    return JsonInclude.Value.construct(which, JsonInclude.Include.ALWAYS);
  }

  /**
   * The types that are stored as one string of bytes. JSON stays text, so that no digit changes.
   */
  private static SimpleModule leaves() {
    SimpleModule module = new SimpleModule();
    // An object is written as the next line says, even where any node may stand.
    leaf(
        module,
        JsonNode.class,
        Json::bytes,
        text -> text.length == 0 ? Json.object() : Json.read(text));
    leaf(module, ObjectNode.class, Cbor::bytes, Cbor::object);
    leaf(module, JobOptions.class, options -> bytes(options.json()), text -> options(object(text)));
    leaf(module, Request.class, Cbor::bytes, Cbor::request);
    leaf(
        module,
        Url.class,
        url -> url.stored().getBytes(StandardCharsets.UTF_8),
        text -> Url.ofStored(new String(text, StandardCharsets.UTF_8)));
    leaf(module, Cookies.class, Cookies::toBytes, Cookies::of);
    return module;
  }

  private static byte[] bytes(ObjectNode object) {
    return object.isEmpty() ? new byte[0] : Json.bytes(object);
  }

  /** An event cannot spell a submitted form, which is the whole of its request. */
  private static byte[] bytes(Request request) {
    if (request.submitted() != null) {
      return Json.bytes(Json.object().set(SUBMITTED, Json.MAPPER.valueToTree(request.submitted())));
    }
    return request.equals(Request.GET) ? new byte[0] : Json.bytes(request.toJson());
  }

  private static Request request(byte[] text) {
    if (text.length == 0) {
      return Request.GET;
    }
    JsonNode json = Json.read(text);
    return json.has(SUBMITTED)
        ? Request.post(Json.MAPPER.convertValue(json.get(SUBMITTED), FormData.class))
        : Request.parse(json, "request");
  }

  private static ObjectNode object(byte[] text) {
    return text.length == 0 ? Json.object() : (ObjectNode) Json.read(text);
  }

  private static JobOptions options(ObjectNode json) {
    json.forEachEntry(
        (name, value) -> {
          if (!EventKey.names(false).contains(name)) {
            throw new UnknownFormatException("the option '" + name + "'");
          }
        });
    return new JobOptions(json);
  }

  private static <T> void leaf(
      SimpleModule module, Class<T> type, Function<T, byte[]> write, Function<byte[], T> read) {
    module.addSerializer(
        type,
        new JsonSerializer<T>() {
          @Override
          public void serialize(T value, JsonGenerator out, SerializerProvider unused)
              throws IOException {
            out.writeBinary(write.apply(value));
          }
        });
    module.addDeserializer(
        type,
        new JsonDeserializer<T>() {
          @Override
          public T deserialize(JsonParser in, DeserializationContext unused) throws IOException {
            return read.apply(in.getBinaryValue());
          }
        });
  }

  /**
   * A sealed interface lists its own subtypes. Each has its stored name in {@code JsonTypeName}.
   */
  private static final class SealedTypes extends JacksonAnnotationIntrospector {
    @Override
    public List<NamedType> findSubtypes(Annotated type) {
      Class<?>[] permitted = type.getRawType().getPermittedSubclasses();
      return permitted == null ? List.of() : Stream.of(permitted).map(NamedType::new).toList();
    }
  }
}
