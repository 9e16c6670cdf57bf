package dev.mooring.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Damages JSON at random: mostly a value or two, so that the rest gets past the parser. */
final class Mutator {
  private static final JsonNode ODD_VALUES =
      Http.parse(
          """
          [null, true, 0, 1, 2, 3, 4, -1, 1000, 1.5, 1e400, 2147483647, -2147483648, 2147483648,
           9223372036854775807, -9223372036854775808, 99999999999999999999, [], {}, [null], [[]],
           [""], {"": null}, {"a": {}}, "", " ", ".", "..", "a.b", "%", "%s%n", "-1", "0", "1", "3",
           "\\u0000", "\\ud800", "\\u001f", "\\n", "表", "main", "void", "bucket[0]", "year",
           "truncate[-1]", "unknown", "variant", "geometry", "fixed[0]", "decimal(99,-1)", "struct"]
          """);

  private final Random random;

  /** Parts of other requests, which are valid in another place. */
  private final List<JsonNode> borrowed = new ArrayList<>();

  Mutator(Random random, List<JsonNode> samples) {
    this.random = random;
    samples.forEach(sample -> containers(sample).forEach(each -> each.forEach(borrowed::add)));
  }

  byte[] damage(JsonNode sample) throws IOException {
    JsonNode json = sample.deepCopy();
    do {
      List<JsonNode> places = containers(json).filter(each -> !each.isEmpty()).toList();
      if (!places.isEmpty()) {
        // By its size, so that each value is as likely as any other.
        change(
            pick(
                places.stream()
                    .flatMap(each -> Stream.generate(() -> each).limit(each.size()))
                    .toList()));
      }
    } while (random.nextInt(3) == 0);
    byte[] bytes = Http.JSON.writeValueAsBytes(json);
    return switch (random.nextInt(20)) {
      case 0 -> Arrays.copyOf(bytes, random.nextInt(bytes.length));
      case 1 -> {
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        yield bytes;
      }
      default -> bytes;
    };
  }

  private void change(JsonNode container) {
    int index = random.nextInt(container.size());
    boolean removes = random.nextInt(5) == 0;
    if (container instanceof ObjectNode object) {
      String key = List.copyOf(object.properties()).get(index).getKey();
      if (removes) {
        object.remove(key);
      } else {
        object.set(key, inPlaceOf(object.get(key)));
      }
    } else if (container instanceof ArrayNode array) {
      if (removes) {
        array.remove(index);
      } else if (random.nextBoolean()) {
        array.insert(random.nextInt(array.size()), array.get(index).<JsonNode>deepCopy());
      } else {
        array.set(index, inPlaceOf(array.get(index)));
      }
    }
  }

  /** Mostly of the same JSON type, since any other seldom gets far. */
  private JsonNode inPlaceOf(JsonNode old) {
    boolean anyType = random.nextInt(3) == 0;
    return Stream.generate(this::value)
        .filter(value -> anyType || value.getNodeType() == old.getNodeType())
        .findFirst()
        .orElseThrow();
  }

  private JsonNode value() {
    return switch (random.nextInt(30)) {
      case 0 -> Http.JSON.getNodeFactory().textNode("x".repeat(60_000));
      case 1, 2, 3, 4, 5, 6, 7, 8 -> pick(borrowed).deepCopy();
      default -> ODD_VALUES.get(random.nextInt(ODD_VALUES.size())).deepCopy();
    };
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Stream<JsonNode> containers(JsonNode json) {
    return json.isContainerNode()
        ? Stream.concat(Stream.of(json), json.valueStream().flatMap(Mutator::containers))
        : Stream.empty();
  }
}
