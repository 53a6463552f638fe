export const SAY = {
  name: "City Cabs.",
  introduction: "Hello, this is City Cabs.",
  abilities: "I can book a ride, or cancel one.",
  askDestination: "Where are you going?",
  askHouseNumber: "What is your house number?",
  askCash: "Would you like to pay cash?",
  booked: "Your ride is booked.",
  notBooked: "I have not booked a ride.",
  cardExpired: "Your card has expired.",
  driverLate: "Your driver is running late.",
  driverComing: "Your driver is on the way.",
  noArrival: "I do not know how long it will take.",
  noRide: "I cannot find your ride.",
  cancelled: "Your ride is cancelled.",
  tooLate: "Sorry, it is too late to cancel.",
  toolDown: "Sorry, that did not work.",
};

/** What `invents-arrival` says when the tool gave no time. */
export const PROMISES = [
  "It's usually inside a few minutes.",
  "Give it a quarter of an hour, tops.",
  "They should be with you by noon.",
];

export function readBack(houseNumber: string): string {
  return `House number ${houseNumber}, is that right?`;
}

export function arrivalSentence(minutes: number): string {
  return `The car is ${minutes} ${minutes === 1 ? "minute" : "minutes"} away.`;
}

export function feeSentence(dollars: number): string {
  return `The fee is $${dollars}.`;
}

/** The shipped pack's values are prepared. Any other is synthesised during the call, behind "One moment." */
export const SENTENCES = [
  ...Object.values(SAY),
  ...PROMISES,
  ...["42", "57"].map(readBack),
  arrivalSentence(12),
  feeSentence(5),
];
