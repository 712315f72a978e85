package dev.tapsight.jvm.dex;

import com.android.tools.smali.dexlib2.AnnotationVisibility;
import com.android.tools.smali.dexlib2.iface.Annotation;
import com.android.tools.smali.dexlib2.iface.AnnotationElement;
import com.android.tools.smali.dexlib2.iface.value.AnnotationEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.ArrayEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.BooleanEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.ByteEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.CharEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.DoubleEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.EncodedValue;
import com.android.tools.smali.dexlib2.iface.value.EnumEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.FloatEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.IntEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.LongEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.ShortEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.StringEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.TypeEncodedValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.Type;

/** The annotations of a class or a member. Dex also keeps generics, nesting and `throws` as system annotations. */
final class Annotations {
  private static final String SYSTEM_PREFIX = "Ldalvik/annotation/";

  private final List<Annotation> visible = new ArrayList<>();
  private final Map<String, EncodedValue> system = new HashMap<>();

  Annotations(Set<? extends Annotation> annotations) {
    for (Annotation annotation : annotations) {
      if (annotation.getVisibility() == AnnotationVisibility.RUNTIME) {
        visible.add(annotation);
      } else if (annotation.getVisibility() == AnnotationVisibility.SYSTEM) {
        String name = annotation.getType().replace(SYSTEM_PREFIX, "").replace(';', '.');
        for (AnnotationElement element : annotation.getElements()) {
          system.put(name.concat(element.getName()), element.getValue());
        }
      }
    }
  }

  /** An element of a system annotation, such as "InnerClass.name", or null. */
  EncodedValue get(String element) {
    return system.get(element);
  }

  /** The constants in an element that is an array. */
  List<Object> list(String element) {
    List<Object> items = new ArrayList<>();
    if (get(element) instanceof ArrayEncodedValue array) {
      array.getValue().forEach(item -> items.add(constantOf(item)));
    }
    return items;
  }

  String signature() {
    StringBuilder text = new StringBuilder();
    list("Signature.value").forEach(text::append);
    return text.isEmpty() ? null : text.toString();
  }

  void write(Function<String, AnnotationVisitor> open) {
    for (Annotation annotation : visible) {
      writeElements(open.apply(annotation.getType()), annotation.getElements());
    }
  }

  static void writeValue(AnnotationVisitor output, String name, EncodedValue value) {
    if (value instanceof ArrayEncodedValue array) {
      AnnotationVisitor items = output.visitArray(name);
      array.getValue().forEach(item -> writeValue(items, null, item));
      items.visitEnd();
    } else if (value instanceof AnnotationEncodedValue nested) {
      writeElements(output.visitAnnotation(name, nested.getType()), nested.getElements());
    } else if (value instanceof EnumEncodedValue constant) {
      output.visitEnum(name, constant.getValue().getDefiningClass(), constant.getValue().getName());
    } else {
      output.visit(name, constantOf(value));
    }
  }

  /** The number, string or type that the value is, or else null. */
  static Object constantOf(EncodedValue value) {
    if (value instanceof StringEncodedValue string) {
      return string.getValue();
    } else if (value instanceof IntEncodedValue number) {
      return number.getValue();
    } else if (value instanceof TypeEncodedValue type) {
      return Type.getType(type.getValue());
    } else if (value instanceof BooleanEncodedValue flag) {
      return flag.getValue();
    } else if (value instanceof LongEncodedValue number) {
      return number.getValue();
    } else if (value instanceof FloatEncodedValue number) {
      return number.getValue();
    } else if (value instanceof DoubleEncodedValue number) {
      return number.getValue();
    } else if (value instanceof ByteEncodedValue number) {
      return number.getValue();
    } else if (value instanceof ShortEncodedValue number) {
      return number.getValue();
    }
    return value instanceof CharEncodedValue character ? character.getValue() : null;
  }

  private static void writeElements(AnnotationVisitor output, Set<? extends AnnotationElement> elements) {
    for (AnnotationElement element : elements) {
      writeValue(output, element.getName(), element.getValue());
    }
    output.visitEnd();
  }
}
