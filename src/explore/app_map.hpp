#pragma once

#include <map>
#include <optional>

#include "explore/survey/likeness.hpp"
#include "explore/visitor.hpp"

// What `explore` knows of an app: its screens, the ways to them, and what is left to try.

namespace tapsight {

struct MapScreen {
  std::string name;
  std::string route;
  Likeness likeness;
  int state = 0;  ///< The one with the shortest way.
  std::string jpeg;
};

/// A screen as one way leads to it. A screen has several states if its controls differ, as when a menu is open.
struct MapState {
  int screen = 0;
  int parent = -1;  ///< If it is -1, `steps` begin with an opening step.
  int action = -1;  ///< The parent's action that `steps` perform, if any.
  Steps steps;
  std::string address;  ///< If not empty, opening it is a shorter way here.
  uint64_t content = 0;
};

struct MapAction {
  ScreenChoice choice;
  int state = 0;
  int scrolls = 0;  ///< How often the state must be scrolled to offer it.
  int depth = 0;    ///< The length of the way to the state.
  bool is_taken = false;
  int failures = 0;
  uint64_t lot = 0;  ///< Decides between equally promising actions.
};

/// How a walker came to the screen that it has surveyed.
struct Move {
  int from = -1;  ///< A state, or -1 if `steps` begin with an opening step.
  int action = -1;
  Steps steps;
  int scrolls = 0;        ///< If not 0, `from` has only been scrolled, this often.
  bool is_trial = false;  ///< The action has not been performed before.
  bool is_return =
      false;  ///< It is no way that could be repeated, as a press of Back is not. It adds nothing to the map.
};

struct Position {
  int state = -1;  ///< -1 if it is not on the map.
  Survey survey;
};

/// It is not thread-safe.
class AppMap {
 public:
  AppMap(bool is_page, uint64_t seed) : m_is_page(is_page), m_seed(seed) {}

  /// Adds what is new in the survey, and returns its state. That is -1 after a return to an unknown screen.
  int record(const Survey& survey, const Move& move);

  /// The screen that the survey shows, or -1 if it is a new one.
  int identify(const Survey& survey) const;

  /// Takes the action that promises most for the way to it. Returns -1 if none is left.
  int take_action(const Position& position);

  /// For an action that led out of the app, or to a page that was held back.
  void record_dead_end(int action) { learn(m_actions[action], 0); }

  /// The action is offered again after its first failure.
  void record_failure(int action, ScreenChoice::Skip reason);
  void give_back(int action) { m_actions[action].is_taken = false; }
  void skip(int action, ScreenChoice::Skip reason) { m_actions[action].choice.skip = reason; }
  void forget_address(int state) { m_states[state].address.clear(); }
  void set_picture(int screen, std::string jpeg) { m_screens[screen].jpeg = std::move(jpeg); }

  /// Whether the action can be performed at the position without moving.
  bool offers(const Position& position, const MapAction& action) const;

  /// The state's ancestors and itself, the first one first.
  std::vector<int> way_to(int state) const;
  Steps steps_to(int state) const;

  const std::vector<MapScreen>& screens() const { return m_screens; }
  const std::vector<MapState>& states() const { return m_states; }
  const std::vector<MapAction>& actions() const { return m_actions; }
  bool is_full() const;

 private:
  /// How often actions of some kind have led to a new screen.
  struct Yield {
    double found = 0;
    int tries = 0;
    int tries_since_find = 0;
    int last_screen = -1;
  };

  std::string group_key(const MapAction& action) const;
  std::string source_key(const MapAction& action) const;
  std::string section_key(const MapAction& action) const;
  int identify_row_target(const Survey& survey, const MapAction& action) const;
  int add_state(const Survey& survey, const Move& move, int screen);
  void add_actions(const Survey& survey, int state, int scrolls);
  static std::string action_key(const ScreenChoice& choice, int screen);
  void learn(const MapAction& action, double found);
  Yield yield_of(const std::string& key) const;
  bool is_like_those_tried(const MapAction& action) const;
  double promise_of(const MapAction& action) const;
  double distance(const std::vector<int>& own_way, int state) const;

  bool m_is_page;
  uint64_t m_seed;
  std::vector<MapScreen> m_screens;
  std::vector<MapState> m_states;
  std::vector<MapAction> m_actions;
  std::map<std::string, size_t> m_action_keys;
  std::set<std::string> m_choice_keys;  ///< Of all screens.
  std::map<std::string, Yield> m_yields;
};

}  // namespace tapsight
