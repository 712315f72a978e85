package tools;

import com.android.tools.smali.dexlib2.Opcode;
import com.android.tools.smali.dexlib2.Opcodes;
import com.android.tools.smali.dexlib2.iface.instruction.Instruction;
import com.android.tools.smali.dexlib2.immutable.ImmutableClassDef;
import com.android.tools.smali.dexlib2.immutable.ImmutableDexFile;
import com.android.tools.smali.dexlib2.immutable.ImmutableExceptionHandler;
import com.android.tools.smali.dexlib2.immutable.ImmutableMethod;
import com.android.tools.smali.dexlib2.immutable.ImmutableMethodImplementation;
import com.android.tools.smali.dexlib2.immutable.ImmutableTryBlock;
import com.android.tools.smali.dexlib2.immutable.instruction.ImmutableInstruction10x;
import com.android.tools.smali.dexlib2.immutable.instruction.ImmutableInstruction11n;
import com.android.tools.smali.dexlib2.immutable.instruction.ImmutableInstruction11x;
import com.android.tools.smali.dexlib2.immutable.instruction.ImmutableInstruction21c;
import com.android.tools.smali.dexlib2.immutable.instruction.ImmutableInstruction3rc;
import com.android.tools.smali.dexlib2.immutable.reference.ImmutableMethodReference;
import com.android.tools.smali.dexlib2.immutable.reference.ImmutableStringReference;
import com.android.tools.smali.dexlib2.immutable.reference.ImmutableTypeReference;
import com.android.tools.smali.dexlib2.writer.pool.DexPool;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.List;

/** `WriteOddDex FILE` writes the classes that replace two of cases.OnlyDexTest's. */
public final class WriteOddDex {
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final String ODD = nested("Odd");
  private static final String CHILD = nested("Child");
  private static final int STATIC = Modifier.PUBLIC | Modifier.STATIC;
  private static final Instruction RETURN = new ImmutableInstruction11x(Opcode.RETURN_OBJECT, 0);

  public static void main(String[] arguments) throws IOException {
    ImmutableTryBlock block = new ImmutableTryBlock(1, 1,
        List.of(new ImmutableExceptionHandler("Landroid/AbsentException;", 5),
            new ImmutableExceptionHandler("Ljava/lang/NullPointerException;", 2)));
    List<ImmutableMethod> methods =
        List.of(method("<init>", Modifier.PUBLIC, List.of(), call(Opcode.INVOKE_DIRECT_RANGE, 1, OBJECT, "<init>"),
                    new ImmutableInstruction10x(Opcode.RETURN_VOID)),
            method("primitive", STATIC, List.of(), withType(Opcode.CONST_CLASS, "I"), RETURN),
            method("child", STATIC, List.of(), withType(Opcode.NEW_INSTANCE, CHILD), string(1, "made"),
                call(Opcode.INVOKE_DIRECT_RANGE, 0, CHILD, "<init>", "Ljava/lang/String;"), RETURN),
            method("caught", STATIC, List.of(block), new ImmutableInstruction11n(Opcode.CONST_4, 0, 0),
                new ImmutableInstruction11x(Opcode.THROW, 0), string(0, "caught"), RETURN, RETURN),
            method("name", Modifier.PUBLIC, List.of(), call(Opcode.INVOKE_SUPER_RANGE, 1, nested("Far"), "name"),
                new ImmutableInstruction11x(Opcode.MOVE_RESULT_OBJECT, 0), RETURN));
    List<ImmutableClassDef> classes =
        List.of(new ImmutableClassDef(ODD, Modifier.PUBLIC, OBJECT, List.of(nested("Near")), null, null, null, methods),
            new ImmutableClassDef(CHILD, Modifier.PUBLIC, nested("Parent"), null, null, null, null, null));
    DexPool.writeTo(arguments[0], new ImmutableDexFile(Opcodes.forApi(26), classes));
  }

  private static String nested(String name) {
    return "Lcases/OnlyDexTest$" + name + ";";
  }

  private static String resultOf(String method) {
    return "<init>".equals(method) ? "V" : OBJECT;
  }

  /** It has two registers, of which the second is `this`. */
  private static ImmutableMethod method(String name, int access, List<ImmutableTryBlock> blocks, Instruction... code) {
    return new ImmutableMethod(ODD, name, null, resultOf(name), access, null, null,
        new ImmutableMethodImplementation(2, List.of(code), blocks, null));
  }

  private static Instruction call(Opcode opcode, int receiver, String owner, String name, String... parameters) {
    return new ImmutableInstruction3rc(opcode, receiver, 1 + parameters.length,
        new ImmutableMethodReference(owner, name, List.of(parameters), resultOf(name)));
  }

  private static Instruction withType(Opcode opcode, String type) {
    return new ImmutableInstruction21c(opcode, 0, new ImmutableTypeReference(type));
  }

  private static Instruction string(int register, String text) {
    return new ImmutableInstruction21c(Opcode.CONST_STRING, register, new ImmutableStringReference(text));
  }
}
