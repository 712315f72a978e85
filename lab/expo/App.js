import { useState } from "react";
import { Pressable, Text, View } from "react-native";

import { pay } from "./payment";
import { title } from "./title";

export default function App() {
  const [count, setCount] = useState(0);
  return (
    <View>
      <Text>{title}</Text>
      <Text>Round 0</Text>
      <Pressable role="button" onPress={() => setCount(count + 1)}>
        <Text>Added {count}</Text>
      </Pressable>
      <Pressable role="button" onPress={pay}>
        <Text>Check out</Text>
      </Pressable>
    </View>
  );
}
