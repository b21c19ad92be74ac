---Which shots of one sequence have been met, in a size that does not grow with their count.
local numberSet = {}

local WORDS_KEPT = 64

---@class salvo.NumberSet
---@field floor integer It counts as holding every number up to this one.
---@field words table<integer, integer> A bit for each above that, 64 to a word.

---@param floor? integer
---@return salvo.NumberSet
function numberSet.new(floor) return { floor = floor or 0, words = {} } end

---@param set? salvo.NumberSet
---@param number integer
---@return boolean
function numberSet.has(set, number)
  return set ~= nil and (number <= set.floor or (set.words[number // 64] or 0) >> number % 64 & 1 == 1)
end

---@param set salvo.NumberSet
---@param number integer
function numberSet.add(set, number)
  local words, word = set.words, number // 64
  if not words[word] then
    set.floor = math.max(set.floor, (word - WORDS_KEPT) * 64 - 1)
    for old in pairs(words) do
      if old < word - WORDS_KEPT then words[old] = nil end
    end
  end
  words[word] = (words[word] or 0) | 1 << number % 64
end

return numberSet
